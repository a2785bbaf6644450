"""Ranking the commits that may bear on a line. It is evidence for a reader, so no likely commit is held back.

A commit often does a step without naming it. So the step's words and files are also looked for in the commit's
message, paths and patch, and each counts for more the fewer commits have it there.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from ...git.commit_texts import CommitText, commit_texts
from ...note.commit import Commit
from ...note.endings import is_prose_file
from ...text.lazy_regex import lazy_pattern
from ..context import CheckContext
from ..evidence import RankedCommit
from .terms import Vocabulary, terms_of

_NAME = lazy_pattern(r"`([^`\n]{3,80})`|\b([A-Za-z]\w*(?:_|[a-z][A-Z])\w+)")
_MOST_FILES = 300
"""A commit with more, such as an import or a reformatting, is judged without its patch and its further paths."""
_MOST_DETAILS = 12
_OF_DETAIL, _OF_COMMON_WORD = 0.4, 0.4
"""What a word counts for if it only stands under the line, and if it fits any project."""
_USUAL_PATCH = 8000
_HALF_AFTER = 25
"""A step is most often done soon. A commit counts half as much if this many came between."""
_IF_SEEN = 0.3
"""For a commit from before the note's last change, when its author may have known of it and left the line standing."""


class _Place(Enum):
    """Where a commit has something of the line's."""

    NUMBERED_LABEL = auto()
    """Such as "phase 3", in the subject."""
    CITED_FILE = auto()
    SUBJECT = auto()
    NAME_IN_PATCH = auto()
    PATH = auto()
    BODY = auto()
    PATCH = auto()
    DOCUMENT = auto()
    """The patch of a file of prose."""


_WORTH = {
    _Place.NUMBERED_LABEL: 3.0,
    _Place.CITED_FILE: 2.0,
    _Place.SUBJECT: 1.0,
    _Place.NAME_IN_PATCH: 0.8,
    _Place.PATH: 0.6,
    _Place.BODY: 0.5,
    _Place.PATCH: 0.3,
    _Place.DOCUMENT: 0.1,
}
_Feature = tuple[_Place, str]


class Query(NamedTuple):
    """A line, and the commits since it was written."""

    text: str
    details: Sequence[str]
    """The texts that stand under it."""
    paths: Sequence[str]
    """The files and folders that it and its details cite."""
    commits: Sequence[Commit]
    """Newest first."""
    unseen: frozenset[str]
    """The ids of those that its author cannot have known of."""


def ranked_commits(context: CheckContext, queries: Sequence[Query]) -> list[list[RankedCommit]]:
    """Return all the commits of each query, the best first. Those that have nothing of the line's are oldest first."""
    commits = {commit.id: commit for query in queries for commit in query.commits}
    small = [name for name, commit in commits.items() if commit.files.count("\0") <= 2 * _MOST_FILES]
    texts = commit_texts(context.workspace.git, small)
    vocabulary = Vocabulary(term for query in queries for term in _weights(query))
    names = {name for query in queries for name in _names(query)}
    indexed = {
        name: _Indexed(commit, _about_work(context, texts.get(name, CommitText())), vocabulary, names)
        for name, commit in commits.items()
    }
    return [_ranked(query, [indexed[commit.id] for commit in reversed(query.commits)]) for query in queries]


class _Indexed:
    """The words and names of the note that one commit has, by where it has them."""

    def __init__(self, commit: Commit, text: CommitText, vocabulary: Vocabulary, names: set[str]) -> None:
        code = "\n".join(patch for path, patch in text.changes if not is_prose_file(path))
        prose = "\n".join(patch for path, patch in text.changes if is_prose_file(path))
        self.commit, self.patch_size = commit, len(code)
        self.paths = {path: vocabulary.found_in(path) for path in islice(commit.each_path(), _MOST_FILES)}
        self.terms = {
            _Place.SUBJECT: vocabulary.found_in(commit.subject),
            _Place.BODY: vocabulary.found_in(text.body),
            _Place.PATH: frozenset[str]().union(*self.paths.values()),
            _Place.PATCH: vocabulary.found_in(code),
            _Place.DOCUMENT: vocabulary.found_in(prose),
        }
        self.names = {name for name in names if name in code or name in text.body or name in commit.subject}

    def features(self, query: Query, weights: Mapping[str, float], names: set[str]) -> dict[_Feature, float]:
        """Return what the commit has of a line's, each with what it counts for in that line."""
        found = {(place, term): weights[term] for place, terms in self.terms.items() for term in terms & weights.keys()}
        found |= {(_Place.NAME_IN_PATCH, name): 1 for name in self.names & names}
        found |= {(_Place.CITED_FILE, path): 1 for path in query.paths if self.changed_at(path)}
        labels = terms_of(query.text).labels & terms_of(self.commit.subject).labels
        return found | {(_Place.NUMBERED_LABEL, " ".join(label)): 1 for label in labels}

    def changed_at(self, cited: str) -> list[str]:
        """Return the cited file if the commit changed it, or its changed files in the cited folder."""
        return (
            [cited] if self.commit.status_of(cited) else [path for path in self.paths if path.startswith(f"{cited}/")]
        )

    def worth(self, place: _Place) -> float:
        """Return what a feature in that place counts for. A long patch has almost any word."""
        is_in_patch = place in (_Place.PATCH, _Place.NAME_IN_PATCH)
        return _WORTH[place] / (1 + is_in_patch * math.log(1 + self.patch_size / _USUAL_PATCH) / 2)


def _ranked(query: Query, oldest_first: Sequence[_Indexed]) -> list[RankedCommit]:
    weights, names = _weights(query), _names(query)
    features = [each.features(query, weights, names) for each in oldest_first]
    counts = Counter(feature for found in features for feature in found)
    ranked, later = [], 0
    for each, found in zip(oldest_first, features, strict=True):
        rarity = {feature: math.log(1 + len(features) / counts[feature]) for feature in found}
        score = sum(each.worth(feature[0]) * weight * rarity[feature] for feature, weight in found.items())
        is_unseen = each.commit.id in query.unseen
        score *= _HALF_AFTER / (_HALF_AFTER + later) if is_unseen else _IF_SEEN
        later += is_unseen
        cited = [path for name in query.paths for path in each.changed_at(name)]
        others = sorted(each.paths, key=lambda path: -len(each.paths[path] & weights.keys()))
        ranked.append(RankedCommit(each.commit, score, tuple(dict.fromkeys([*cited, *others]))))
    return sorted(ranked, key=lambda each: (-each.score, each.commit.id not in query.unseen))


def _weights(query: Query) -> dict[str, float]:
    """Return what each term of a line counts for."""
    weights: dict[str, float] = {}
    for share, text in [*((_OF_DETAIL, each) for each in query.details[:_MOST_DETAILS]), (1, query.text)]:
        terms = terms_of(text)
        weights |= dict.fromkeys(terms.common, share * _OF_COMMON_WORD) | dict.fromkeys(terms.distinctive, share)
    return weights


def _names(query: Query) -> set[str]:
    """Return the names from the code in a line: its code spans, and words with an underscore or humps."""
    found = _NAME.findall("\n".join([query.text, *query.details[:_MOST_DETAILS]]))
    return {re.sub(r"\(.*", "", quoted) or quoted or bare for quoted, bare in found}


def _about_work(context: CheckContext, text: CommitText) -> CommitText:
    """Leave out the patches of notes, which repeat a step whether or not it is done."""
    return text._replace(changes=tuple(each for each in text.changes if context.past.is_work(each[0])))
