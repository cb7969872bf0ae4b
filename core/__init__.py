"""Tables, trees and exports. Nothing here imports Qt."""

__version__ = "1.0.0"
