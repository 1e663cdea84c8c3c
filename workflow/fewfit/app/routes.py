"""The app's addresses. Each lies under a person's secret, and only parses, calls and answers."""

import io
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    current_app,
    g,
    request,
    send_file,
    send_from_directory,
)
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException

from fewfit.app.access import OWNER, Access
from fewfit.app.workplace import Workplace
from fewfit.errors import InputError, describe
from fewfit.labelling import listing
from fewfit.labelling.desk import Answer
from fewfit.notes import heard_by
from fewfit.remedies import worded
from fewfit.report.labelling import screen
from fewfit.report.page.templates import shared_style

STATIC = Path(__file__).parent / "static"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
POLICY_OF_PAGE = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
LARGEST_REQUEST = 1_000_000  # bytes
anyone, owner = Blueprint("anyone", __name__), Blueprint("owner", __name__)


class Given(BaseModel):
    request: str = Field(min_length=8, max_length=64)
    item: int
    label: str
    remark: str = Field("", max_length=2_000)


class Exchange(BaseModel):
    answers: list[Given] = []


class OfRow(BaseModel):
    version: str
    row: int = Field(ge=0, lt=2**40)


class Settled(OfRow):
    label: str = Field(min_length=1)


class Keys(BaseModel):
    target: str | None = None
    classes: dict[str, str] | None = None
    drop: list[str] | None = None


class ClassChange(BaseModel):
    add: list[str] = []
    rename: dict[str, str] = {}
    split: str | None = None
    remove: list[str] = []
    accept: bool = False
    undo: bool = False


class Goal(BaseModel):
    score: float | None = None
    find: str | None = None
    recall: float | None = None
    accuracy: float | None = None
    automate: float | None = None


class Link(BaseModel):
    name: str
    withdraw: bool = False


def make_app(workplace: Workplace, access: Access) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config |= {"MAX_CONTENT_LENGTH": LARGEST_REQUEST, "fewfit": (workplace, access)}
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.url_value_preprocessor(_admit)
    app.after_request(_guarded)
    for kind in InputError, OSError, ValidationError, HTTPException:
        app.register_error_handler(kind, _refusal)
    for routes in anyone, owner:
        app.register_blueprint(routes, url_prefix="/<secret>")
    return app


def _admit(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.place, g.access = current_app.config["fewfit"]
    origin = request.headers.get("Origin")
    if not g.access.knows(request.host) or (origin and urlsplit(origin).netloc != request.host):
        abort(403, "This request comes from another site, or by a name that fewfit was not given.")
    g.person = g.access.person((values or {}).pop("secret", ""))
    if not g.person:
        abort(404, "This link does not open the job. Ask for a new one.")
    if request.blueprint == owner.name and g.person != OWNER:
        abort(403, "Only the job's owner can do that.")


def _guarded(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-store"
    return response


def _refusal(error: Exception) -> tuple[dict[str, str], int]:
    if isinstance(error, HTTPException):
        return {"error": str(error.description)}, error.code or 500
    if isinstance(error, ValidationError):
        return {"error": "The request is not one that this page sends."}, 400
    assert isinstance(error, InputError | OSError)
    said = (
        worded(describe(error), "flags") if g.person == OWNER else "That did not work. Try again."
    )
    return {"error": said}, 400


@anyone.get("/", defaults={"name": "index.html"})
@anyone.get("/static/<name>")
def static(name: str) -> Response:
    return send_from_directory(STATIC, name)


@anyone.get("/static/look.css")
def look() -> Response:
    return Response(shared_style(), mimetype="text/css")


@anyone.get("/job")
def job() -> dict[str, Any]:
    place = g.place
    said = {"id": g.access.job, "person": g.person, "isOwner": g.person == OWNER}
    if not place.has_job:
        return said | {"title": place.title, "columns": place.columns * (g.person == OWNER)}
    return said | {"title": place.title} | screen.of_table(place.desk.learning.pool)


@anyone.post("/exchange")
def exchange() -> dict[str, Any]:
    answers = [
        Answer(**each.model_dump()) for each in Exchange.model_validate(request.json).answers
    ]
    desk = g.place.desk
    team = [*g.access.secrets] if g.person == OWNER else None
    rows, recent, refused = desk.exchange(g.person, answers, team)
    return {
        "rows": list(map(screen.of_row, rows)),
        "recent": list(map(screen.of_row, recent)),
        "refused": refused,
        "classes": screen.of_classes(desk.learning.pool),
    }


@anyone.get("/standing")
def standing() -> dict[str, Any]:
    learning = g.place.desk.learning
    return screen.of_standing(learning, g.place.job.settings, in_full=g.person == OWNER)


@anyone.get("/search")
def search() -> dict[str, Any]:
    pool = g.place.desk.learning.pool
    return _rows(pool, listing.search(pool, request.args.get("text", "")[:200]))


@anyone.post("/take")
def take() -> dict[str, Any]:
    given = OfRow.model_validate(request.json)
    return screen.of_row(g.place.desk.take(g.person, given.version, given.row))


@owner.post("/keys")
def keys() -> dict[str, Any]:
    with heard_by(lambda _: None):
        g.place.open(**Keys.model_validate(request.json).model_dump(exclude_none=True))
    return {}


@owner.post("/goal")
def goal() -> dict[str, Any]:
    given = Goal.model_validate(request.json).model_dump()
    g.place.job.aim_for(given.pop("score"), **given)
    _fresh_pool()
    return {}


@owner.get("/labels")
def labels() -> dict[str, Any]:
    pool, asked = _fresh_pool(), request.args
    start = max(asked.get("start", 0, int), 0)
    count, rows = listing.labelled(pool, asked.get("class", ""), asked.get("by", ""), start)
    return _rows(pool, rows) | {"count": count, "labellers": listing.labellers(pool)}


@owner.get("/review")
def review() -> dict[str, Any]:
    pool = _fresh_pool()
    return _rows(pool, []) | screen.of_review(pool, g.place.job.review_of(pool))


@owner.post("/settle")
def settle() -> dict[str, Any]:
    given = Settled.model_validate(request.json)
    g.place.desk.settle(g.person, given.version, given.row, given.label)
    return {}


@owner.route("/classes", methods=["GET", "POST"])
def classes() -> dict[str, Any]:
    said: list[str] = []
    if request.method == "POST":
        with heard_by(said.append):
            g.place.job.change_classes(**ClassChange.model_validate(request.json).model_dump())
    pool = _fresh_pool()
    return {"said": said, "classes": screen.of_classes(pool), **screen.of_changes(pool)}


@owner.route("/team", methods=["GET", "POST"])
def team() -> dict[str, Any]:
    access = g.access
    if request.method == "POST":
        link = Link.model_validate(request.json)
        (access.withdraw if link.withdraw else access.hand_out)(link.name)
    links = [{"name": n, "address": access.address(n)} for n in access.secrets if n != OWNER]
    return {"links": links, "isLocal": access.is_local}


@owner.post("/fit")
def fit() -> dict[str, Any]:
    return screen.of_model(*g.place.fit()) | {"file": g.place.model.name}


@owner.get("/model.html")
def page() -> Response:
    response = Response(g.place.page or abort(404, "Train the model first."), mimetype="text/html")
    response.headers["Content-Security-Policy"] = POLICY_OF_PAGE
    return response


@owner.get("/model.fewfit")
def model() -> Response:
    return send_file(g.place.model or abort(404, "Train the model first."), as_attachment=True)


@owner.get("/labelled.<any(csv, xlsx, ris):suffix>")
def labelled(suffix: Literal["csv", "xlsx", "ris"]) -> Response:
    name = f"{g.place.job.dataset.name}-labelled.{suffix}"
    return send_file(io.BytesIO(g.place.exported(suffix)), as_attachment=True, download_name=name)


def _fresh_pool() -> Any:
    g.place.desk.learning.refresh()
    return g.place.desk.learning.pool


def _rows(pool: Any, rows: list[listing.Listed]) -> dict[str, Any]:
    return {"version": g.place.desk.version_of(pool), "rows": list(map(screen.of_row, rows))}
