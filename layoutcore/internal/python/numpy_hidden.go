package python

// numpySource is the hidden code for those of NumPy's functions that are made of others.
const numpySource = `
def column_stack(tup): return np.concatenate([np.atleast_2d(part).T if np.asarray(part).ndim < 2 else part for part in tup], 1)
def dstack(tup): return np.concatenate([np.atleast_3d(part) for part in tup], 2)
def append(arr, values, axis=None): return np.concatenate([np.ravel(arr), np.ravel(values)]) if axis is None else np.concatenate([arr, values], axis)
class Columns:
    def __getitem__(self, parts): return column_stack(parts if isinstance(parts, tuple) else [parts])
columns = Columns()
def meshgrid(*xi, copy=True, sparse=False, indexing='xy'):
    swaps = indexing == 'xy' and len(xi) > 1
    grids = [np.asarray(x).reshape([-1 if axis == (1 - k if swaps and k < 2 else k) else 1 for axis in range(len(xi))]) for k, x in enumerate(xi)]
    grids = grids if sparse else np.broadcast_arrays(*grids)
    return tuple([grid.copy() if copy else grid for grid in grids])
def grid_points(part):
    start, stop, step = __bounds__(part)
    if isinstance(step, complex): return np.linspace(start or 0, stop, int(step.imag))
    return np.arange(start or 0, stop, step or 1)
class DenseGrid:
    def __getitem__(self, parts):
        if not isinstance(parts, tuple): return grid_points(parts)
        return np.array(list(meshgrid(*map(grid_points, parts), indexing='ij', copy=False)))
mgrid = DenseGrid()
`
