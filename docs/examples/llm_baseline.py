"""Ask a language model for the intent of each test row, and write a file for `submit`.

The model sees the names of a split's intents, and the training rows nearest to the query. A reply
that is neither an intent nor the word for none counts as a rejection, and is marked `unclear`.
A row that the endpoint refuses gets no answer, and is listed at the end.
After a stop, the same command goes on from there. The key, if any, is read from OPENAI_API_KEY.
"""

import argparse
import csv
import hashlib
import ipaddress
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import openai
import pandas as pd
from openai.types.chat import ChatCompletionMessageParam as Message
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

HEADER = b"id,intent,rejected,unclear,run\n"
PROMPT = """Name the intent of each query. These are the intents:
{intents}

Reply with one intent's name and nothing else. If no intent fits the query, reply: {none}"""
TOKEN_LIMITS = ("max_completion_tokens", "max_tokens")
ABOUT_ONE_ROW = (400, 403, 413, 422, 451, 500)  # the statuses that one row's text can cause
MOST_REFUSED_AT_FIRST = 20


class RefusedError(Exception):
    """The endpoint gives no answer for this row."""


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="the rows.csv that `splits` wrote")
    parser.add_argument("answers", type=Path, help="the file to write, or to go on with")
    parser.add_argument("--endpoint", required=True, help="such as http://localhost:8000/v1")
    parser.add_argument("--model", required=True, help="its name at that endpoint")
    parser.add_argument("--examples", type=int, default=10, help="per query (default: %(default)s)")
    parser.add_argument(
        "--options",
        type=json.loads,
        default='{"temperature": 0, "max_completion_tokens": 32}',
        help="the other fields of each request, as JSON (default: %(default)s)",
    )
    parser.add_argument(
        "--reject-refused", action="store_true", help="count the rows that it refuses as rejections"
    )
    args = parser.parse_args()
    if not args.endpoint.startswith(("http://", "https://")):
        parser.error("--endpoint starts with http:// or https://")
    if args.examples < 1:
        parser.error("--examples is at least 1")
    if not isinstance(args.options, dict):
        parser.error("--options is a JSON object")
    return args


def fingerprint(args: argparse.Namespace) -> str:
    """A hash of all that an answer depends on. No stored answer has met the limit on tokens."""
    options = {name: value for name, value in args.options.items() if name not in TOKEN_LIMITS}
    settings = json.dumps([args.endpoint, args.model, args.examples, options, PROMPT])
    return hashlib.sha256(settings.encode() + args.rows.read_bytes()).hexdigest()[:12]


def resume(path: Path, run: str) -> set[str]:
    """Make the file ready to append to, and return the ids that it has answered."""
    content = path.read_bytes() if path.exists() else b""
    if HEADER.startswith(content):
        path.write_bytes(HEADER)
        return set()
    whole = content[: content.rfind(b"\n") + 1]  # a stop may have left half a line
    lines = list(csv.DictReader(whole.decode(errors="replace").split("\n")))
    if not content.startswith(HEADER) or any(line["run"] != run for line in lines):
        sys.exit(f"{path} is not from these rows, endpoint, model and settings: name another file")
    os.truncate(path, len(whole))
    return {line["id"] for line in lines}


def nearest(train: pd.DataFrame, queries: pd.Series, count: int) -> Iterator[pd.DataFrame]:
    """For each query, the training rows that are most like it, with the nearest last."""
    tfidf = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    index = NearestNeighbors(n_neighbors=min(count, len(train)), metric="cosine")
    index.fit(tfidf.fit_transform(train.text))
    for places in index.kneighbors(tfidf.transform(queries), return_distance=False):
        yield train.iloc[places[::-1]]


def chat(instruction: str, examples: pd.DataFrame, query: str) -> list[Message]:
    """The examples are earlier turns, which shows the model the form of a reply."""
    messages: list[Message] = [{"role": "system", "content": instruction}]
    for row in examples.itertuples():
        messages.append({"role": "user", "content": row.text})
        messages.append({"role": "assistant", "content": row.label})
    return [*messages, {"role": "user", "content": query}]


def connect(endpoint: str) -> openai.OpenAI:
    """A client that follows no redirect, and takes a proxy only as a tunnel to a far HTTPS host."""
    address = urlsplit(endpoint)
    takes_proxy = address.scheme == "https" and not is_this_machine(address.hostname or "")
    http = openai.DefaultHttpxClient(trust_env=takes_proxy, follow_redirects=False)
    key = os.environ.get("OPENAI_API_KEY") or "unused"  # the client insists on one
    return openai.OpenAI(base_url=endpoint, api_key=key, http_client=http)


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def ask(client: openai.OpenAI, args: argparse.Namespace, messages: list[Message]) -> str:
    """The model's reply. A failure that is not this row's, after retries, ends the script."""
    try:
        choice = client.chat.completions.create(
            model=args.model, messages=messages, extra_body=args.options
        ).choices[0]
        if choice.finish_reason == "length":
            sys.exit(
                "A reply was cut off at the limit on tokens (finish_reason: length), so it is no "
                "answer. The answers so far are kept. Raise max_completion_tokens in --options."
            )
        if choice.finish_reason == "content_filter" or getattr(choice.message, "refusal", None):
            raise RefusedError("its content was filtered")
        return str(choice.message.content or "")
    # The client does not check a response's shape, so a wrong one shows as one of the last four.
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError) as error:
        if isinstance(error, openai.APIStatusError) and error.status_code in ABOUT_ONE_ROW:
            raise RefusedError(f"{error!r:.400}") from None
        sys.exit(f"A request failed: {error!r:.400}\nThe answers so far are kept. Run it again.")


def plain(name: str) -> str:
    """Without the case, the underscores, and the marks that models put around a name."""
    return name.replace("_", " ").casefold().removeprefix("intent:").strip(" \r\n\"'`*.")


def chosen(reply: str, choices: list[str]) -> str | None:
    """The one choice that the whole reply names. The reply itself is never stored or printed."""
    if reply.strip() in choices:
        return reply.strip()
    alike = [choice for choice in choices if plain(choice) == plain(reply)]
    return alike[0] if len(alike) == 1 else None


def answers(
    args: argparse.Namespace, train: pd.DataFrame, test: pd.DataFrame
) -> Iterator[tuple[str, tuple[str, bool, bool] | None]]:
    """For each test row of one split: its id and, unless refused, intent, rejected and unclear."""
    intents, none = sorted(set(train.label)), "none"
    while none in map(plain, intents):
        none += " of these"
    instruction = PROMPT.format(intents="\n".join(intents), none=none)
    neighbours = nearest(train, test.text, args.examples)
    with connect(args.endpoint) as client:
        for row, examples in zip(test.itertuples(), neighbours, strict=True):
            try:
                reply = ask(client, args, chat(instruction, examples, row.text))
            except RefusedError as cause:
                print(f"The endpoint refuses row {row.id}: {cause}", file=sys.stderr)
                yield row.id, None
                continue
            choice = chosen(reply, [*intents, none])
            intent = choice if choice in intents else ""
            yield row.id, (intent, not intent, choice is None)


def main() -> None:
    args = arguments()
    rows, run = pd.read_csv(args.rows, dtype=str, keep_default_na=False), fingerprint(args)
    rows["text"] = rows.text.str.replace(r"^'([-=+@\t\r])", r"\1", regex=True)  # as it was written
    train = rows[rows.part == "train"]
    test = rows.loc[rows.part == "test", ["id", "split", "text"]]  # without their labels
    left = test[~test.id.isin(resume(args.answers, run))]
    print(f"{len(left):,} requests to make to {args.endpoint}, for {len(test):,} rows", flush=True)

    refused: list[str] = []
    has_answered = len(left) < len(test)
    with args.answers.open("a", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for split, queries in left.groupby("split", sort=False):
            for row_id, answer in answers(args, train[train.split == split], queries):
                if answer:
                    has_answered = True
                    writer.writerow([row_id, *answer, run])
                    file.flush()
                else:
                    refused.append(row_id)
                if not has_answered and len(refused) == min(len(test), MOST_REFUSED_AT_FIRST):
                    sys.exit("The endpoint refuses every row so far: check --model and --options.")
        if args.reject_refused:
            writer.writerows([row_id, "", True, True, run] for row_id in refused)

    unclear = pd.read_csv(args.answers, usecols=["unclear"]).unclear.sum()
    print(f"{unclear:,} of {len(test):,} replies were unclear, and count as rejections")
    if refused and not args.reject_refused:
        sys.exit(
            f"{len(refused):,} row(s) were refused, and `submit` needs them: {', '.join(refused)}\n"
            "Run it again to ask once more. With --reject-refused, they count as rejections."
        )


if __name__ == "__main__":
    main()
