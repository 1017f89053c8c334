"""Ask a language model for the intent of each test row, and write a file for `submit`.

The model sees the names of a split's intents, and the training rows nearest to the query. A reply
that is neither an intent nor the word for none counts as a rejection, and is marked `unclear`.
After a stop, the same command goes on from there. The key, if any, is read from OPENAI_API_KEY.
"""

import argparse
import csv
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import openai
import pandas as pd
from openai.types.chat import ChatCompletionMessageParam as Message
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

HEADER = b"id,intent,rejected,unclear,run\n"
PROMPT = """Name the intent of each query. These are the intents:
{intents}

Reply with one intent's name and nothing else. If no intent fits the query, reply: {none}"""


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
    args = parser.parse_args()
    if not args.endpoint.startswith(("http://", "https://")):
        parser.error("--endpoint starts with http:// or https://")
    if args.examples < 1:
        parser.error("--examples is at least 1")
    return args


def fingerprint(args: argparse.Namespace) -> str:
    """A hash of all that an answer depends on."""
    settings = json.dumps([args.endpoint, args.model, args.examples, args.options, PROMPT])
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


def ask(client: openai.OpenAI, args: argparse.Namespace, messages: list[Message]) -> str:
    """The model's reply. A request that fails, after the client's retries, ends the script."""
    try:
        completion = client.chat.completions.create(
            model=args.model, messages=messages, extra_body=args.options
        )
        return str(completion.choices[0].message.content or "")
    # The client does not check a response's shape, so a wrong one shows as one of the last four.
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError) as error:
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
) -> Iterator[tuple[str, str, bool, bool]]:
    """For each test row of one split: id, intent, rejected and unclear."""
    intents, none = sorted(set(train.label)), "none"
    while none in map(plain, intents):
        none += " of these"
    instruction = PROMPT.format(intents="\n".join(intents), none=none)
    key = os.environ.get("OPENAI_API_KEY") or "unused"  # the client insists on one
    neighbours = nearest(train, test.text, args.examples)
    with openai.OpenAI(base_url=args.endpoint, api_key=key) as client:
        for row, examples in zip(test.itertuples(), neighbours, strict=True):
            reply = ask(client, args, chat(instruction, examples, row.text))
            choice = chosen(reply, [*intents, none])
            intent = choice if choice in intents else ""
            yield row.id, intent, not intent, choice is None


def main() -> None:
    args = arguments()
    rows, run = pd.read_csv(args.rows, dtype=str, keep_default_na=False), fingerprint(args)
    train = rows[rows.part == "train"]
    test = rows.loc[rows.part == "test", ["id", "split", "text"]]  # without their labels
    left = test[~test.id.isin(resume(args.answers, run))]
    print(f"{len(left):,} requests to make to {args.endpoint}, for {len(test):,} rows", flush=True)

    with args.answers.open("a", encoding="utf-8", newline="") as file:
        for split, queries in left.groupby("split", sort=False):
            for answer in answers(args, train[train.split == split], queries):
                csv.writer(file, lineterminator="\n").writerow([*answer, run])
                file.flush()

    unclear = pd.read_csv(args.answers, usecols=["unclear"]).unclear.sum()
    print(f"{unclear:,} of {len(test):,} replies were unclear, and count as rejections")


if __name__ == "__main__":
    main()
