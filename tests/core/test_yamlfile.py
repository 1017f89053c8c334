import pytest
from helpers import write

from benchmark.core import yamlfile
from benchmark.core.errors import InputError


def test_anchors_and_merge_keys_work():
    text = "base: &base {a: 1, b: [2]}\nmore: {<<: *base, a: 3}\nsame: *base\n"
    assert yamlfile.parse(text, "s")["more"] == {"a": 3, "b": [2]}
    assert yamlfile.parse("", "s") is None


def doubling(step):
    return "a0: &a0 {k: 1}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {step.replace('@', f'*a{n}')}\n" for n in range(40)
    )


REFUSED = {
    "lists": (doubling("[@, @]"), "50,000 values"),
    "merges": (doubling("{<<: [@, @]}"), "50,000 values"),
    "long text": (f"a: &a {'x' * 2000}\nb: [{'*a, ' * 600}]", "1,000,000 characters"),
    "itself": ("a: 1\nb: &b {c: *b}", "line 2: an alias"),
    "merged into itself": ("&a {<<: *a}", "an alias stands inside"),
    "deep": ("- " * 150 + "a", "nested over 100"),
    "deeper than the parser goes": ("- " * 5000 + "a", "nested over 100"),
    "digits": ("a: 0x" + "f" * 5000, "line 1: an integer"),
    "wrong tag": ("a: !!bool maybe", "maybe"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_would_unfold_without_end_is_refused(case):
    text, cause = REFUSED[case]
    with pytest.raises(InputError, match=f"^s.*{cause}"):
        yamlfile.parse(text, "s")


def test_a_suite_of_nested_aliased_scorers_is_refused(cli):
    scorer = "&s0 {name: knn}"
    for depth in range(24):
        scorer = f"&s{depth + 1} {{name: sum, scorers: [{scorer}, *s{depth}]}}"
    suite = write("s.yaml", f"cells:\n- dataset: demo\n  encoder: tfidf\n  scorer: {scorer}\n")
    cli("run", suite).refuses("s.yaml, line 4", "aliases")


def test_documents_keep_their_texts_and_lines():
    first, second = yamlfile.documents("a: 007\n---\nb:\n- no\n- 1\n", "s")
    assert (first.content, second.content) == ({"a": "007"}, {"b": ["no", "1"]})
    assert second.lines.of(["b", 1]) == 5
