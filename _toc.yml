format: jb-book
root: book/index
parts:
  - caption: Five papers
    chapters:
      - file: book/lung-staging
        sections:
          - file: notebooks/lung-staging/reproduce.ipynb
          - file: notebooks/lung-staging/audit.ipynb
      - file: book/colon-signature
        sections:
          - file: notebooks/colon-signature/reproduce.ipynb
          - file: notebooks/colon-signature/audit.ipynb
      - file: book/gastric-diagnosis
        sections:
          - file: notebooks/gastric-diagnosis/reproduce.ipynb
          - file: notebooks/gastric-diagnosis/audit.ipynb
      - file: book/gastric-prognosis
        sections:
          - file: notebooks/gastric-prognosis/reproduce.ipynb
          - file: notebooks/gastric-prognosis/audit.ipynb
      - file: book/cisplatin-resistance
        sections:
          - file: notebooks/cisplatin-resistance/reproduce.ipynb
          - file: notebooks/cisplatin-resistance/audit.ipynb
  - caption: Beyond the papers
    chapters:
      - file: book/lessons
        sections:
          - file: notebooks/lessons/audit.ipynb
      - file: book/signature-audit
        sections:
          - file: notebooks/signature-audit/audit.ipynb
      - file: book/signature-census
        sections:
          - file: notebooks/signature-census/audit.ipynb
      - file: book/signature-builder
        sections:
          - file: notebooks/signature-builder/audit.ipynb
  - caption: Guide
    chapters:
      - file: book/guide/rerun
      - file: book/guide/own-cohort
      - file: book/guide/signatures
      - file: book/guide/building
      - file: book/guide/worked-example
      - file: book/guide/parameters
      - file: book/guide/results
      - file: book/guide/verdicts
      - file: book/guide/data
      - file: book/guide/speed
      - file: book/guide/contributing
      - file: book/guide/api
      - file: book/guide/glossary
      - file: book/guide/references
