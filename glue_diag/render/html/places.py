"""What the page says of one slice, above its confusion matrices and its examples."""

from dataclasses import dataclass

from glue_diag.analysis.results import Results
from glue_diag.analysis.study import Study
from glue_diag.render.explanation import ShownExplanation, shown_explanation
from glue_diag.render.matrix import Matrix, place_matrix, subdivision_matrix
from glue_diag.suites.suite import Slice


@dataclass(frozen=True)
class Place:
    part: Slice
    scores: Matrix
    """The slice's scores on this suite, and on each other suite that has it."""
    subdivisions: Matrix | None
    explanation: ShownExplanation | None


def places_of(results: Results, study: Study | None) -> list[Place]:
    featured = results.featured
    explained = {each.part.key: each for each in results.explanations or ()}
    elsewhere = {
        part.key: [(other.featured, own) for other, own in shared.members if other is not results]
        for shared in (study.phenomena if study else ())
        for member, part in shared.members
        if member is results
    }
    places = []
    for part in results.full_outline:
        scores = place_matrix(featured, part, elsewhere.get(part.key, []))
        inside, found = results.suite.subdivisions.get(part.key), explained.get(part.key)
        subdivisions = subdivision_matrix(featured, part, inside) if inside else None
        explanation = shown_explanation(featured, found) if found else None
        places.append(Place(part, scores, subdivisions, explanation))
    return places
