"""What runs inside an editor. `glyphfill install` copies it there.

It uses the standard library only, runs on Python 3.9, and imports nothing of glyphfill's.
"""
