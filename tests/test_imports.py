from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_one_another_in_a_circle():
    """Imports for types alone count, and so do those inside functions."""
    graph = grimp.build_graph("core", "gui", "resources", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules  # or it names a circle
