"""The part of a run's report that says what people did with findings and proposals."""

from pydantic import BaseModel

from sensorloop.activity.acted_on import Reviews, Share
from sensorloop.ledger.state import State
from sensorloop.org.proposals import Proposals
from sensorloop.report.shares import share


class ActedOn(BaseModel):
    reviews: Reviews | None = None
    proposals: Proposals | None = None

    @classmethod
    def of(cls, state: State) -> "ActedOn":
        """Each part is None unless there is something to say."""
        reviews, proposals = state.standing.reviews if state.standing else None, Proposals.of([state.ledger])
        return cls(
            reviews=reviews if reviews and reviews.counts else None,
            proposals=proposals if proposals.overall.total > proposals.overall.open else None,
        )

    @staticmethod
    def share(part: int, whole: int) -> str:
        return share(Share(part, whole))
