"""Execute notebooks with papermill, and compile them with the prose into a Jupyter Book."""


class BuildError(Exception):
    """A notebook or Jupyter Book failed. The message says where and why, and the previous book still stands."""
