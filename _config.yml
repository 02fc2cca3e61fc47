# Build with `phasebook build`, which executes the chapters and then hands these settings to Jupyter Book.
title: Phasebook
author: ""
copyright: ""

execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  use_multitoc_numbering: false

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Jupyter Book's own list, without the extensions that load scripts from the network.
    extensions:
      - analysis.publish.extension
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
    language: en
    html_context:
      default_mode: auto  # left unset, the theme logs an error in the console
    html_favicon: _static/favicon.svg
    html_copy_source: false
    html_use_index: false
    html_show_copyright: false
    html_show_search_summary: false  # summaries are fetched, which file:// forbids
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: []
      footer_content_items: []
      use_download_button: false
      use_fullscreen_button: false
      search_bar_text: Search this book
    # A link names the page's file, `leakage.html`, in prose and in a chapter's output alike.
    myst_all_links_external: true
    # Pandoc's rule, by which "$5M to $150M" is money and not maths.
    myst_dmath_allow_digits: false
    myst_dmath_allow_space: false
    nb_code_prompt_show: Code
    nb_code_prompt_hide: Hide code
