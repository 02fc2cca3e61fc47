# Each page is notebooks/<file>.py or book/<file>.md. `phasebook build` gathers them in one folder.
# The parts can run side by side, each from the top down, so chapters that share their fits belong in one part.
format: jb-book
root: summary
parts:
  - caption: The forecast
    chapters:
      - file: pipeline
      - file: assets
      - file: valuation
      - file: portfolio
      - file: changes
      - file: forecaster
  - caption: The evidence
    chapters:
      - file: data
      - file: registry
      - file: preprocessing
      - file: models
      - file: baselines
      - file: by_hand
      - file: drivers
      - file: robustness
      - file: leakage
  - caption: Background
    chapters:
      - file: primer
      - file: decisions
      - file: paper
      - file: departures
      - file: glossary
      - file: references
