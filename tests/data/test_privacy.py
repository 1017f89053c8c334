"""What is taken out of the sentences of a detector that leaves them out."""

import pytest

from benchmark.data.privacy import without_identifiers
from benchmark.sources.corpus import Rows


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("order AB-1234 for ann@example.org on 3 May", "order for on 3 May"),
        ("我想转账100元给朋友", "我想转账 元给朋友"),
        ("โอน๑๒๓บาท", "โอน บาท"),
    ],
)
def test_only_the_identifier_is_taken_out(text, kept):
    assert without_identifiers(Rows.of([text], ["pay"], "rows", [1])).texts == [kept]
