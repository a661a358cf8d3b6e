import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_one_another_in_a_circle():
    """Imports for types alone count, and so do those inside functions."""
    graph = grimp.build_graph("core", "gui", "resources", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules  # or it names a circle


def test_the_window_starts_without_its_heavy_libraries():
    check = (
        "import sys, gui.window.start; print({'numpy', 'aiohttp', 'pyqtgraph'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
