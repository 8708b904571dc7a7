title: oncorepro
author: the oncorepro maintainers
copyright: "2027"
bibtex_bibfiles: [book/references.bib]
only_build_toc_files: true
exclude_patterns: ["**/*.py", ".*"]
execute:
  execute_notebooks: "off" # papermill has run them
parse:
  myst_enable_extensions: [colon_fence, deflist]
html:
  use_multitoc_numbering: false
sphinx:
  config:
    # Jupyter Book's own list, less the extensions that call other sites or serve only LaTeX.
    extensions:
      - jupyter_book
      - myst_nb
      - oncorepro.run.sphinx
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments # Off, but Jupyter Book sets its options.
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
    autodoc_typehints: none
    autodoc_inherit_docstrings: false
    default_role: literal
    toc_object_entries: false
    bibtex_default_style: plain
    html_context: {default_mode: auto}
    html_copy_source: false
    html_css_files: [oncorepro.css]
    html_js_files: [oncorepro.js]
    html_static_path: [book/_static]
    html_theme_options:
      home_page_in_toc: true
      use_download_button: false
      use_fullscreen_button: false
    myst_heading_anchors: 3
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
