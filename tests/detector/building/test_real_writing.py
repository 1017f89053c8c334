"""Refusals, questions, e-mails, and bots of one or two intents. All texts are model-written."""

import pytest
from helpers import demo_rows, read_csv, write_rows
from hypothesis import given
from hypothesis import strategies as st

import benchmark
from benchmark import Detector
from benchmark.core import paths
from benchmark.data.wording import tidier_for
from benchmark.sources.corpus import Rows

FILES = paths.DATA / "behaviour"
CHARACTERS = {"only": "encoder=Characters"}
TIDIER = tidier_for(Rows.of(*zip(*demo_rows(ood=False), strict=True), "demo"))
HEADER = "On Mon, 3 Mar 2025 at 09:14, Shop <help@shop.example> wrote:"


@pytest.mark.parametrize(
    "text",
    [
        "Do not renew my loan",
        "please dont renew the books",
        "I changed my mind, don\N{RIGHT SINGLE QUOTATION MARK}t renew my loan",
        "no, I don't want to renew my loan",
        "I no longer want to renew my loan",
        "no need to renew my books, thanks",
        "I never asked you to renew my loan",
    ],
)
def test_a_refusal_is_rejected(exported, text):
    assert Detector.load(exported).predict([text])[0]["reason"] == "refusal"


@pytest.mark.parametrize(
    "text",
    [
        "my order has not arrived",
        "I don't know my password",
        "don't have my card",
        "don't forget to renew my books",
        "why don't you answer",
        "I don't want to miss the talk",
        "I don't want this, cancel my order",
        "the app does not open",
        "no refund has come",
        "Please refund me. Do not send a replacement.",
        "don't cancel it, just change the address",
        "I didn't ask to be charged twice",
        "I don't want this order anymore",
        "I no longer need my order",
        "do not disturb on",
    ],
)
def test_another_negation_is_no_refusal(text):
    assert not TIDIER.kinds.are_refusals([TIDIER.tidied(text)])[0]


def test_a_bot_that_has_refusals_gets_them_and_still_rejects_others():
    declined = ["don't send me reminders", "I do not want the reminders", "no more reminders"]
    texts, labels = zip(*demo_rows(ood=False), *((text, "mute") for text in declined), strict=True)
    benchmark.fit(texts, labels, sentences=False, **CHARACTERS).save("detector")
    answers = Detector.load("detector").predict(["do not send reminders", "do not renew my loan"])
    assert [(a["intent"], a["reason"]) for a in answers] == [("mute", None), (None, "refusal")]


@pytest.mark.parametrize(("refusals", "reason"), [(1, "refusal"), (30, None)])
def test_a_rule_that_would_cost_traffic_over_a_point_is_turned_off(exported, refusals, reason):
    log = [(f"{text} today", intent) for text, intent in demo_rows(ood=False)]
    log += [("don't let my loan run out, renew my books", "renew_loan")] * refusals
    benchmark.calibrate(exported, "calibrated", data=write_rows("log.csv", log))
    answers = Detector.load("calibrated").predict([text for text, _ in log])
    assert answers[-1]["reason"] == reason
    assert sum(answer["ood"] for answer in answers) <= 0.06 * len(log)


def test_an_intent_of_key_words_is_no_command():
    hours = [(text, "hours") for text in ("store open today", "opening times", "open on sunday")]
    rows = [(row["text"], row["intent"]) for row in read_csv(FILES / "home.csv")] + hours
    detector = benchmark.fit(*zip(*rows, strict=True), **CHARACTERS)
    assert detector.predict(["is the store open today"])[0]["intent"] == "hours"


def test_a_question_about_a_state_fires_no_command_but_reaches_an_intent_of_questions():
    rows = [(row["text"], row["intent"]) for row in read_csv(FILES / "home.csv")]
    asked = ["is the back door unlocked", "is it possible to unlock the back door"]
    commands = benchmark.fit(*zip(*rows, strict=True), **CHARACTERS)
    assert [answer["reason"] for answer in commands.predict(asked)] == ["question", None]
    rows += [(f"is the {door} unlocked", "door_state") for door in ("front door", "shed", "gate")]
    with_state = benchmark.fit(*zip(*rows, strict=True), **CHARACTERS)
    assert with_state.predict(asked)[0]["intent"] == "door_state"


@pytest.mark.parametrize(
    ("mail", "read_as"),
    [
        (f"renew my loan\n\n{HEADER}\n> Your fine is due.", "renew my loan"),
        (f"{HEADER}\n> Your fine is due.\n\nrenew my loan", "renew my loan"),
        (
            "renew my loan\r\n\r\nFrom: Desk\r\nSent: Monday 09:14\r\n\r\nYour fine is due.",
            "renew my loan",
        ),
        ("Dear team,\n\nrenew my loan\n\nKind regards,\nA. Reader\nTel 555 0100", "renew my loan"),
        (f"--- renew my loan\n\n{HEADER}\n> Your fine is due.", "--- renew my loan"),
        ("renew my loan\n\nSent from my phone", "renew my loan"),
        ("renew these:\n- Dracula\n- Emma", "renew these:\n- Dracula\n- Emma"),
        ("I got it\nThanks, but is my loan renewed", "I got it\nThanks, but is my loan renewed"),
        ("Hello\nThanks,\nrenew my loan", "renew my loan"),
        ("a flight\nFrom: London\nTo: Paris", "a flight\nFrom: London\nTo: Paris"),
        ("Got it.\nRegards,\nA\nPS: renew my loan", "Got it.\nRegards,\nA\nPS: renew my loan"),
        ("From: Oslo\nTo: Rome\na flight\nfor two", "From: Oslo\nTo: Rome\na flight\nfor two"),
        ("> renew my loan\n> today", "> renew my loan\n> today"),
        (f"{'long ' * 80}renew it\n\n{HEADER}\n> Hello", f"{'long ' * 80}renew it"),
    ],
)
def test_an_email_is_read_as_its_request(mail, read_as):
    assert TIDIER.tidied(mail) == read_as


@pytest.mark.parametrize(
    "ruler", ["----- Forwarded message -----", "------ Weitergeleitet ------", "___"]
)
def test_a_mail_that_is_forwarded_with_no_note_keeps_its_request(ruler):
    mail = f"{ruler}\nFrom: a@example.com\nDate: Monday 09:14\nSubject: Books\n\nrenew my loan"
    assert TIDIER.tidied(mail).endswith("renew my loan")


@given(
    st.lists(st.sampled_from(["> ", "-- ", HEADER, "From: a ", "Sent from my phone ", "renew "]))
)
def test_a_text_of_one_line_is_never_read_as_an_email(pieces):
    text = "".join(pieces)
    assert TIDIER.tidied(text).strip(" :") == text.strip(" :")


@pytest.mark.parametrize("count", [1, 2])
def test_one_or_two_intents_make_a_detector(count):
    kept = sorted({intent for _, intent in demo_rows(ood=False)})[:count]
    rows = [row for row in demo_rows() if row[1] in kept]
    benchmark.export(data=write_rows("bot.csv", rows), out="detector", **CHARACTERS)
    detector = Detector.load("detector")
    answers = detector.predict([f"{rows[0][0]} today", "zebras gallop quickly"])
    assert [answer["intent"] for answer in answers] == [rows[0][1], None]
    assert detector.card.scorer["name"] == "knn"
    named = benchmark.export("detector", data="bot.csv", out="named", **CHARACTERS).detector
    assert named.threshold == detector.threshold


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("bot", "queries"),
    [
        ("courtesy_shop", ["negation"]),
        ("shop", ["shop_control", "email_quoted", "email_signature"]),
        ("home", ["state_question", "opposite_trained"]),
        ("one_intent", ["one_intent"]),
    ],
)
def test_the_default_gets_four_in_five_right(bot, queries):
    detector = benchmark.export(data=FILES / f"{bot}.csv", out="detector").detector
    for name in queries:
        rows = read_csv(FILES / f"{name}_queries.csv")
        answers = detector.predict([row["text"] for row in rows])
        right = [
            (a["intent"] or "oos") == row["intent"] for a, row in zip(answers, rows, strict=True)
        ]
        assert sum(right) >= 0.8 * len(rows), name
