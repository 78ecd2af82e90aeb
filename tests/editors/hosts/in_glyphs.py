"""glyphsLib's objects, corrected where the app's documented behaviour differs."""

import copy
import sys
from functools import partial
from types import SimpleNamespace

import glyphsLib
from common import Host, area, module
from glyphsLib import classes


def correct(host):
    append, new_path = classes.FontGlyphsProxy.append, classes.GSPath.__init__

    def add(glyphs, glyph):
        if glyph.name in glyphs:
            raise NameError(f"There is a glyph with the name {glyph.name!r} already in the font.")
        append(glyphs, glyph)

    def open_path(path):
        new_path(path)
        path.closed = False

    def begin(glyph):
        assert host.frozen == 1
        layers = {layer.layerId: (list(layer.shapes), layer.width) for layer in glyph.layers}
        data = {layer.layerId: copy.deepcopy(layer._userData) for layer in glyph.layers}
        host.prepared = layers, data, glyph.color

    def freeze(step):
        return lambda _: setattr(host, "frozen", host.frozen + step)

    host.frozen = 0
    classes.FontGlyphsProxy.append = add
    classes.GSPath.__init__ = open_path
    classes.GSGlyph.beginUndo = begin
    classes.GSGlyph.endUndo = lambda glyph: host.undos.update({glyph.name: host.prepared})
    classes.GSFont.disableUpdateInterface = freeze(1)
    classes.GSFont.enableUpdateInterface = freeze(-1)
    classes.GSComponent.componentName = property(lambda component: component.name)
    classes.GSLayer.isSpecialLayer = property(lambda layer: "{" in layer.name)
    # The app's paths can only be read.
    classes.LayerPathsProxy.append = None


class Glyphs(Host):
    def open(self, path):
        self.font, self.undos = glyphsLib.GSFont(path), {}
        self.font.selectedLayers = None
        correct(self)
        self.app = SimpleNamespace(
            font=self.font,
            fonts=[self.font],
            showNotification=lambda title, text: self.said.append(text),
        )
        module(
            "GlyphsApp",
            Glyphs=self.app,
            AskString=lambda message, value=None, title="": self.ask(message),
            Message=lambda message, title="": self.alerts.append(message),
            # As in Glyphs 4, they take no arguments.
            **{
                n: partial(lambda kind: kind(), getattr(classes, n))
                for n in ("GSGlyph", "GSLayer", "GSPath", "GSNode", "GSAnchor")
            },
        )

    def choose(self, title):
        scripts = (self.installed / "glyphfill").glob("*.py")
        (script,) = [s for s in scripts if s.read_text().startswith(f"#MenuTitle: {title}\n")]
        self.run_script(script)

    def find(self, char, master=0):
        glyph = next(
            (g for g in self.font.glyphs if g.unicode and int(g.unicode, 16) == ord(char)), None
        )
        return glyph and glyph.layers[self.font.masters[master].id]

    def select(self, chars):
        self.font.selectedLayers = [self.find(char) for char in chars]

    def glyph(self, char, master=0):
        assert not self.frozen
        if (layer := self.find(char, master)) is None:
            return None
        assert all(path.closed for path in layer.paths if len(path.nodes) > 2)
        nodes = [list(path.nodes) for path in layer.paths]
        contours = [[tuple(node.position) for node in each[-1:] + each[:-1]] for each in nodes]
        return {
            "name": layer.parent.name,
            "contours": contours,
            "outward": area(contours) > 0,
            "width": layer.width,
            "marked": layer.parent.color is not None,
            "note": layer.parent.note or "",
            "anchors": sorted(anchor.name for anchor in layer.anchors),
        }

    def move_point(self, char, contour, dx):
        self.find(char).paths[contour].nodes[0].position.x += dx

    def move_left_part(self, char, edge, dx):
        for path in self.find(char).paths:
            if max(node.position.x for node in path.nodes) < edge:
                for node in path.nodes:
                    node.position.x += dx

    def sketch(self, char):
        self.find(char).shapes.append(path := classes.GSPath())
        path.nodes = [classes.GSNode((1, 2)), classes.GSNode((30, 40))]

    def write_note(self, char, text):
        self.find(char).parent.note = text

    def delete(self, char):
        del self.font.glyphs[self.find(char).parent.name]

    def undo(self, char):
        glyph = self.find(char).parent
        layers, data, glyph.color = self.undos[glyph.name]
        for layer in glyph.layers:
            layer.shapes, layer.width = layers.get(layer.layerId, ([], 600))
            layer._userData = data.get(layer.layerId)

    def save(self):
        self.font.save()

    def close(self):
        self.app.font, self.app.fonts = None, []


Glyphs(sys.argv[1]).serve()
