# Each page is notebooks/<file>.py or book/<file>.md. `phasebook build` gathers them in one folder.
format: jb-book
root: summary
parts:
  - caption: The evidence
    chapters:
      - file: data
      - file: preprocessing
      - file: models
      - file: baselines
      - file: drivers
  - caption: Can it be trusted?
    chapters:
      - file: robustness
      - file: leakage
  - caption: The forecast
    chapters:
      - file: pipeline
      - file: portfolio
  - caption: Background
    chapters:
      - file: primer
      - file: decisions
      - file: paper
      - file: departures
      - file: glossary
      - file: references
