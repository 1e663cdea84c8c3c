"""A labelling job's page."""

import re

from labelling_job import Job, patients
from simulated_results import Text


def test_a_warning_looks_like_one_and_its_remedy_is_a_flag(tmp_path, capsys):
    frame = patients(200)
    job = Job(tmp_path, capsys, frame.assign(verdict=frame["state"].str.upper()))
    job.save(job.next("--count", 100))
    job.next()
    html = (job.labels / "progress.html").read_text()
    (warning,) = (Text(each).text for each in re.findall('<p class="warning">.*', html))
    assert warning.count("Warning") == 1 and "--drop verdict" in warning
    assert "drop: [" not in html and '<p class="lead">Deal with the warning first' in html
