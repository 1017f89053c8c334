import json
import zipfile
from pathlib import Path

import openpyxl
from helpers import write
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from benchmark.data.audit import audit
from benchmark.data.dataset import Dataset

INPUTS = Path(__file__).parent / "sources" / "inputs"
BIKES = {
    "rent_bike": ["i want to hire a bike", "can i rent a bicycle", "book me a bike for today"],
    "opening_hours": ["when do you open", "are you open on sunday", "what time do you close"],
    "repair": ["my chain is broken", "can you fix a flat tyre", "the brakes need repair"],
}


def pairs(intents):
    return [(text, intent) for intent, texts in intents.items() for text in texts]


NINE = sorted(pairs(BIKES))
HIRE = {
    "hire_bike": ["hire a red bike", "i need a blue bicycle", "can i rent a tandem"],
    "report_fault": ["my chain has snapped", "the brake squeaks", "there is a hole in the tyre"],
    "find_dock": ["where is the nearest dock", "is there a dock in Soho", "show me free docks"],
}


TEXT = (
    st.text("ab ,;:#\"'{-é票", min_size=1, max_size=8)
    .map(lambda text: text.strip(" ,"))
    .filter(bool)
)
NAMES = st.sampled_from(["yes", "no", "007", "a.b", "Réserver", "票"])
INTENTS = st.dictionaries(NAMES, st.lists(TEXT, min_size=1, max_size=3), min_size=2, max_size=3)
QUICK = settings(max_examples=20, suppress_health_check=[HealthCheck.differing_executors])


def places(value, path=()):
    yield path
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


def damaged(content):
    for path in places(content):
        for wrong in (None, 3, "", "z", [], [3], [[]], {}, {"z": []}):
            yield replaced(content, path, wrong)


def rows_of(path, part="train", **options):
    rows = Dataset.named_by(path, **options).load().parts[part]
    return sorted(zip(rows.texts, rows.intents, strict=True))


def notices_of(path, **options):
    return " ".join(Dataset.named_by(path, **options).loaded().reading.notices)


def audit_of(path, **options):
    return audit(Dataset.named_by(path, **options))


def write_json(name, content):
    return write(name, json.dumps(content))


def write_zip(name, folder, prefix=""):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in Path(folder).rglob("*.*"):
            archive.writestr(prefix + file.relative_to(folder).as_posix(), file.read_bytes())
    return name


def write_book(name, sheets, change=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(name)
    return name
