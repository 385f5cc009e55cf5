"""What the window asks for. These functions run in its helper processes and return plain data.

The window names them as `module:function`, so that it imports neither pandas nor matplotlib.
"""
