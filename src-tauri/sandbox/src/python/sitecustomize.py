"""Run by each Python in Bobbin's sandbox as it starts."""

import os
import sys
from importlib import machinery, util

# From 3.14, process pools start through a server on a Unix socket, which the sandbox may refuse.
# Only the default is changed: after set_start_method, the program could not choose its own.
if sys.version_info >= (3, 14):
    from multiprocessing import context

    context._default_context._default_context = context.SpawnContext()

# Homebrew, Nix and Debian have a module of this name too, and this one hides it.
_elsewhere = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
_hidden = machinery.PathFinder.find_spec(__name__, _elsewhere)
if _hidden:
    _hidden.loader.exec_module(util.module_from_spec(_hidden))
