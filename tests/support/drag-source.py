"""A window from which the file that is named can be dragged, as from a file manager."""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

window = Gtk.Window(title="Drag source")
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _window, _context, data, *_: data.set_uris([Path(sys.argv[1]).as_uri()]))
window.show_all()
Gtk.main()
