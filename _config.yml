title: Statistical Mechanics of Multiplex Networks
author: The mxlib contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", _build, build, benchmarks, binder, docs, mxlib, my-book, publishing, solutions, tests, "**.ipynb_checkpoints"]

execute:
  execute_notebooks: "off" # publishing/execute.py runs the chapters, and knows when they are stale

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

bibtex_bibfiles: [chapters/references.bib]

# Put the address of the book's GitHub repository here, and every page gets a button that leads
# there and one that opens the chapter on Binder.
repository:
  url: ""
  branch: main

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

html:
  home_page_in_navbar: true

sphinx:
  recursive_update: true
  local_extensions:
    publishing: .
  extra_extensions: [sphinx_exercise, sphinx.ext.autodoc, sphinx.ext.napoleon]
  config:
    language: en
    myst_heading_anchors: 3
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    default_role: code
    napoleon_use_ivar: true
    napoleon_use_param: false # which would repeat one description for each name in "source, target"
    toc_object_entries: false
    latex_domain_indices: false
    latex_elements:
      papersize: a4paper
      figure_align: H
      extraclassoptions: openany,oneside
      printindex: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents\setcounter{secnumdepth}{1}
      sphinxsetup: verbatimwithframe=false, VerbatimColor={gray}{0.96}
      fvset: \fvset{fontsize=\small}
      preamble: |
        \setmonofont{DejaVuSansMono.ttf}[BoldFont=DejaVuSansMono-Bold.ttf, ItalicFont=DejaVuSansMono.ttf, Scale=0.85]
        % Leave room in the contents for section numbers such as 10.10.
        \usepackage{etoolbox}
        \makeatletter
        \apptocmd{\sphinxtableofcontentshook}{\renewcommand*\l@section{\@dottedtocline{1}{1.5em}{3.2em}}}{}{}
        \makeatother
        % The list of references belongs to the last appendix, and is no chapter of its own.
        \renewenvironment{sphinxthebibliography}[1]{\renewcommand{\chapter}[2]{}\begin{thebibliography}{#1}}{\end{thebibliography}}
        % Do not leave the title of a box alone at the foot of a page.
        \BeforeBeginEnvironment{sphinxadmonition}{\ifinner\else\Needspace{6\baselineskip}\fi}
    bibtex_reference_style: author_year
    nb_merge_streams: true
    nb_code_prompt_show: Show the {type}
    nb_code_prompt_hide: Hide the {type}
    html_static_path: [publishing/static]
    templates_path: [publishing/theme]
    html_favicon: publishing/static/favicon.svg
    html_show_copyright: false
    html_context: { default_mode: auto }
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
