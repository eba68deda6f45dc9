"""`python -m overlay.compiled` compiles every kernel, so that no start has to."""

import overlay.session
import overlay.view.composer  # noqa: F401 (importing a kernel declares it)
from overlay.compiled.kernel import compile_all

compile_all()
