"""The three summaries of a checked note's condition, and the state of one cited file.

A judge gives each claim an `Outcome`, and the rules turn outcomes into findings. Everything here is derived from those:

- `Status` sums up the findings, so it follows the severities and the silenced rules. It is `status` in JSON.
- `Freshness` sums up the outcomes of the cited files, whatever the rules report. It is `freshness` in JSON.
- `Standing` is the one word that an editor has room for. It is as bad as the worse of the two, except that it passes
  over a found note's faults of style, and it is `verified` only if no finding casts doubt on any line.
- `CitedFileState` is one cited file's outcome, in the word that an editor shows beside it.
"""
