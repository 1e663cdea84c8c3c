"""Open files in LibreOffice, type labels into them, and save them. The system's Python runs this.

Usage: typist.py PROFILE LOCALE JOBS, where JOBS is JSON: [[file, labels, saved as], ...]
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

LANGUAGES = {"en-US": (1033, ","), "de-DE": (1031, ";")}
FILTERS = {
    ".xlsx": "Calc MS Excel 2007 XML",
    ".ods": "calc8",
    ".csv": "Text - txt - csv (StarCalc)",
}
SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{}</value></prop></item></oor:items>"""


def options(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connected(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            context = resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
            return context.ServiceManager.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def type_into(desktop, locale, file, labels, saved):
    """A CSV file is opened with special numbers on, and saved with the locale's separator."""
    language, separator = LANGUAGES[locale]
    how = {"FilterName": FILTERS[".csv"], "FilterOptions": f"44,34,76,1,,{language},false,true"}
    opened = options(Hidden=True, **(how if file.suffix == ".csv" else {}))
    book = desktop.loadComponentFromURL(file.as_uri(), "_blank", 0, opened)
    for line, label in enumerate(labels, 1):
        book.Sheets.getByIndex(0).getCellByPosition(2, line).FormulaLocal = label
    how = {"FilterOptions": f"{ord(separator)},34,76"} if saved.suffix == ".csv" else {}
    book.storeToURL(saved.as_uri(), options(FilterName=FILTERS[saved.suffix], **how))
    book.close(True)


def main(profile, locale, jobs):
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(SETTINGS.format(locale))
    pipe = f"pipe,name=fewfit{os.getpid()};urp"
    flags = "--headless", "--norestore", f"-env:UserInstallation={profile.as_uri()}"
    with subprocess.Popen(["soffice", *flags, f"--accept={pipe};"]):
        desktop = connected(pipe)
        try:
            for file, labels, saved in jobs:
                type_into(desktop, locale, Path(file), labels, Path(saved))
        finally:
            desktop.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3]))
