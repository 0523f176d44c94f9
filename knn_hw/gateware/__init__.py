"""The circuits, each written once in Amaranth. Nothing here knows of files or tools."""
