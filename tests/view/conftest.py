import pyglet

# Or importing its keys would open a window.
pyglet.options.shadow_window = False
