"""What tells one detector from another, and may be shown to anyone."""

from pydantic import BaseModel

from benchmark.core.spec import content_key
from benchmark.detector.card import Card


class Identity(BaseModel):
    """The `digest` in a detector's `detector.json`, and what kind of detector it is."""

    digest: str
    encoder: str
    scorer: str
    runtime: str

    @classmethod
    def of(cls, card: Card) -> "Identity":
        """The parts' options are left out, since one may be a path on the exporting machine."""
        return cls(
            digest=content_key(card.model_dump(mode="json", exclude_unset=True)),
            encoder=card.encoder["name"],
            scorer=card.scorer["name"],
            runtime=card.runtime,
        )
