"""Names for numpy arrays, by what they hold.

A type checker cannot tell these apart, so they are for the reader. Unless a name or a docstring
gives another unit, lengths are pixels of the canvas, with y up: row 0 of an image is its bottom.
"""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# Pictures
Image: TypeAlias = NDArray[Any]  # (rows, columns) of ink, from 0 to 1
Images: TypeAlias = NDArray[Any]  # (..., rows, columns): a batch of images, or one's planes
ByteImage: TypeAlias = NDArray[Any]  # an image or several, as uint8 from 0 to 255
ColourImage: TypeAlias = NDArray[Any]  # (channels, rows, columns), from 0 to 1
Field: TypeAlias = NDArray[Any]  # (rows, columns) of any quantity, such as a distance
Flow: TypeAlias = NDArray[Any]  # (rows, columns, 2): how far each pixel moves, in x and y

# Geometry
Point: TypeAlias = NDArray[Any]  # (2,): x and y
Points: TypeAlias = NDArray[Any]  # (n, 2)
Vector: TypeAlias = NDArray[Any]  # (2,): a move or a direction
Vectors: TypeAlias = NDArray[Any]  # (n, 2). Normals and tangents have length 1.
ComplexPoints: TypeAlias = NDArray[Any]  # (n,): each is x + iy, so multiplying turns them
Box: TypeAlias = NDArray[Any]  # (2, 2): the lower left corner, and the upper right

# Numbers
Values: TypeAlias = NDArray[Any]  # (n,): one for each point, stroke or example
Indices: TypeAlias = NDArray[Any]  # (n,) of integers: places in another array, or labels
Mask: TypeAlias = NDArray[Any]  # booleans, one for each pixel or point
Matrix: TypeAlias = NDArray[Any]  # (n, m): a linear map, or a value for each pair
