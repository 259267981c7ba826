---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.linalg
local M

---@class wick.linalg.solve.Options
---@field B? wick.Tensor
---@field left? boolean # By default `true`.

---The X for which `A X = B`, or with `left = false`, `X A = B`. `A` is square, and `B` is a matrix or a vector.
---```lua
---print(wick.linalg.solve(wick.tensor { { 4, 1 }, { 1, 3 } }, wick.ones(2)))
-----> tensor([0.1818, 0.2727], shape=[2], dtype=float32)
---```
---@param A wick.Tensor
---@param B wick.Tensor|wick.linalg.solve.Options
---@param options? wick.linalg.solve.Options
---@return wick.Tensor
function M.solve(A, B, options) end

---@class wick.linalg.solve_triangular.Options
---@field B? wick.Tensor
---@field upper? boolean
---@field left? boolean # By default `true`.
---@field unitriangular? boolean

---As `solve`, for a triangular `A`. `upper` must say which triangle to read, and `unitriangular` takes its diagonal to be ones.
---```lua
---local A = wick.tensor { { 2, 0 }, { 1, 1 } }
---print(wick.linalg.solve_triangular(A, wick.tensor { 2, 3 }, { upper = false }))
-----> tensor([1., 2.], shape=[2], dtype=float32)
---```
---@param A wick.Tensor
---@param B wick.Tensor|wick.linalg.solve_triangular.Options
---@param options? wick.linalg.solve_triangular.Options
---@return wick.Tensor
function M.solve_triangular(A, B, options) end

---@class wick.linalg.lstsq.Options
---@field B? wick.Tensor
---@field rcond? number

---Least squares: the X that brings `A X` nearest to `B`, and of several such the smallest. Singular values below `rcond` times the largest count as 0.
---```lua
---local A = wick.tensor { { 1, 0 }, { 1, 1 }, { 1, 2 } }
---print(wick.linalg.lstsq(A, wick.tensor { 1, 3, 4 }))
-----> tensor([1.1667, 1.5000], shape=[2], dtype=float32)
---```
---@param A wick.Tensor
---@param B wick.Tensor|wick.linalg.lstsq.Options
---@param rcond? number|wick.linalg.lstsq.Options
---@return wick.Tensor
function M.lstsq(A, B, rcond) end

---The inverse of the square matrix `A`; a singular one is an error. To apply an inverse, `solve` is faster and more accurate.
---```lua
---print(wick.linalg.inv(wick.tensor { { 2, 1 }, { 4, 4 } }))
-----> tensor([[ 1.0000, -0.2500],
----->         [-1.0000,  0.5000]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@return wick.Tensor
function M.inv(A) end

---@class wick.linalg.pinv.Options
---@field atol? wick.Tensor|number|boolean
---@field rtol? wick.Tensor|number|boolean
---@field hermitian? boolean

---The pseudo-inverse of `A`, which may have any shape and rank. Singular values up to `atol`, or `rtol` times the largest, count as 0. `hermitian` reads only the lower triangle.
---```lua
---print(wick.linalg.pinv(wick.tensor { { 3, 4 } }))
-----> tensor([[0.1200],
----->         [0.1600]], shape=[2, 1], dtype=float32)
---```
---@param A wick.Tensor
---@param options? wick.linalg.pinv.Options
---@return wick.Tensor
function M.pinv(A, options) end

---The determinant of the square matrix `A`.
---```lua
---print(wick.linalg.det(wick.tensor { { 2, 1 }, { 4, 5 } }))
-----> tensor(6., shape=[], dtype=float32)
---```
---@param A wick.Tensor
---@return wick.Tensor
function M.det(A) end

---The sign of the determinant of `A`, and the logarithm of its absolute value, which does not overflow.
---```lua
---local sign, logabsdet = wick.linalg.slogdet(wick.eye(100) * 10)
---print(sign * logabsdet:round())
-----> tensor(230., shape=[], dtype=float32)
---```
---@param A wick.Tensor
---@return wick.Tensor sign
---@return wick.Tensor logabsdet
function M.slogdet(A) end

---@class wick.linalg.matrix_rank.Options
---@field atol? wick.Tensor|number|boolean
---@field rtol? wick.Tensor|number|boolean
---@field hermitian? boolean

---How many singular values of `A` are above both `atol` and `rtol` times the largest. `hermitian` reads only the lower triangle.
---```lua
---print(wick.linalg.matrix_rank(wick.tensor { { 1, 2 }, { 2, 4 } }))
-----> tensor(1, shape=[], dtype=int64)
---```
---@param A wick.Tensor
---@param options? wick.linalg.matrix_rank.Options
---@return wick.Tensor
function M.matrix_rank(A, options) end

---Factors `A` as `P L U`: a permutation, a lower triangle with ones on its diagonal, and an upper triangle.
---```lua
---local P, L, U = wick.linalg.lu(wick.tensor { { 1, 2 }, { 2, 6 } })
---print(P:matmul(L):matmul(U))
-----> tensor([[1., 2.],
----->         [2., 6.]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@return wick.Tensor P
---@return wick.Tensor L
---@return wick.Tensor U
function M.lu(A) end

---The LU factorization of `A` in the form that `lu_solve` takes: both triangles in one matrix, and the exchanges of rows.
---```lua
---local LU, pivots = wick.linalg.lu_factor(wick.tensor { { 4, 1 }, { 1, 3 } })
---print(wick.linalg.lu_solve(LU, pivots, wick.ones(2)))
-----> tensor([0.1818, 0.2727], shape=[2], dtype=float32)
---```
---@param A wick.Tensor
---@return wick.Tensor LU
---@return wick.Tensor pivots
function M.lu_factor(A) end

---@class wick.linalg.lu_solve.Options
---@field pivots? wick.Tensor|integer|table
---@field B? wick.Tensor
---@field left? boolean # By default `true`.
---@field adjoint? boolean

---As `solve`, given the `LU` and `pivots` of `lu_factor`, so that one factorization serves many `B`. `adjoint` solves with the transposed matrix.
---```lua
---local LU, pivots = wick.linalg.lu_factor(wick.tensor { { 4, 1 }, { 1, 3 } })
---print(wick.linalg.lu_solve(LU, pivots, wick.ones(2)))
-----> tensor([0.1818, 0.2727], shape=[2], dtype=float32)
---```
---@param LU wick.Tensor
---@param pivots wick.Tensor|integer|table
---@param B wick.Tensor|wick.linalg.lu_solve.Options
---@param options? wick.linalg.lu_solve.Options
---@return wick.Tensor
---@overload fun(LU: wick.Tensor, options: wick.linalg.lu_solve.Options): wick.Tensor
function M.lu_solve(LU, pivots, B, options) end

---@class wick.linalg.cholesky.Options
---@field upper? boolean

---The lower triangle L for which `A = L L^T`, or with `upper` its transpose. `A` must be symmetric and positive definite.
---```lua
---print(wick.linalg.cholesky(wick.tensor { { 4, 2 }, { 2, 10 } }))
-----> tensor([[2., 0.],
----->         [1., 3.]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@param options? wick.linalg.cholesky.Options
---@return wick.Tensor
function M.cholesky(A, options) end

---@class wick.linalg.qr.Options
---@field mode? "reduced"|"complete"|"r" # By default `"reduced"`.

---Factors `A` as `Q R`, where Q has orthonormal columns and R is upper triangular. The `mode` `"complete"` makes Q square, and `"r"` leaves it empty.
---```lua
---local Q, R = wick.linalg.qr(wick.tensor { { 3, 1 }, { 4, 2 } })
---print(Q:matmul(R):round())
-----> tensor([[3., 1.],
----->         [4., 2.]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@param mode? "reduced"|"complete"|"r"|wick.linalg.qr.Options # By default `"reduced"`.
---@return wick.Tensor Q
---@return wick.Tensor R
function M.qr(A, mode) end

---@class wick.linalg.svd.Options
---@field full_matrices? boolean # By default `true`.

---The singular value decomposition `A = U diag(S) Vh`, with S from the largest down. `full_matrices = false` leaves out the vectors that have no singular value.
---```lua
---local U, S, Vh = wick.linalg.svd(wick.tensor { { 1, 2 }, { 3, 4 } })
---print((U * S):matmul(Vh):round())
-----> tensor([[1., 2.],
----->         [3., 4.]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@param full_matrices? boolean|wick.linalg.svd.Options # By default `true`.
---@return wick.Tensor U
---@return wick.Tensor S
---@return wick.Tensor Vh
function M.svd(A, full_matrices) end

---The singular values of `A`, from the largest down.
---```lua
---print(wick.linalg.svdvals(wick.tensor { { 1, 2 }, { 3, 4 } }))
-----> tensor([5.4650, 0.3660], shape=[2], dtype=float32)
---```
---@param A wick.Tensor
---@return wick.Tensor
function M.svdvals(A) end

---@class wick.linalg.eigh.Options
---@field UPLO? "L"|"U"|"l"|"u" # By default `"L"`.

---The eigenvalues of the symmetric matrix `A`, from the least up, and their eigenvectors as columns. `UPLO` says whether the lower or the upper triangle is read.
---```lua
---local values, vectors = wick.linalg.eigh(wick.tensor { { 2, 1 }, { 1, 2 } })
---print((vectors * values):matmul(vectors.T):round())
-----> tensor([[2., 1.],
----->         [1., 2.]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@param UPLO? "L"|"U"|"l"|"u"|wick.linalg.eigh.Options # By default `"L"`.
---@return wick.Tensor values
---@return wick.Tensor vectors
function M.eigh(A, UPLO) end

---@class wick.linalg.eigvalsh.Options
---@field UPLO? "L"|"U"|"l"|"u" # By default `"L"`.

---The eigenvalues of the symmetric matrix `A`, from the least up. `UPLO` says whether the lower or the upper triangle is read.
---```lua
---print(wick.linalg.eigvalsh(wick.tensor { { 2, 1 }, { 1, 3 } }))
-----> tensor([1.3820, 3.6180], shape=[2], dtype=float32)
---```
---@param A wick.Tensor
---@param UPLO? "L"|"U"|"l"|"u"|wick.linalg.eigvalsh.Options # By default `"L"`.
---@return wick.Tensor
function M.eigvalsh(A, UPLO) end

---@class wick.linalg.matrix_power.Options
---@field n? integer

---The matrix product of `n` copies of `A`. A negative `n` gives a power of the inverse.
---```lua
---print(wick.linalg.matrix_power(wick.tensor { { 1, 1 }, { 1, 0 } }, 10))
-----> tensor([[89., 55.],
----->         [55., 34.]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@param n integer|wick.linalg.matrix_power.Options
---@return wick.Tensor
function M.matrix_power(A, n) end

---The exponential of the square matrix `A`: the sum of `A^k / k!`, which is not `exp` of each element.
---```lua
---print(wick.linalg.matrix_exp(wick.tensor { { 0, -1 }, { 1, 0 } }))
-----> tensor([[ 0.5403, -0.8415],
----->         [ 0.8415,  0.5403]], shape=[2, 2], dtype=float32)
---```
---@param A wick.Tensor
---@return wick.Tensor
function M.matrix_exp(A) end

---@class wick.linalg.vector_norm.Options
---@field ord? number # By default `2`.
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The norm of order `ord` over `dim`, or of all the elements of `x`: 2 is the length, 1 the sum of the absolute values, and `math.huge` the largest of those.
---```lua
---print(wick.linalg.vector_norm(wick.tensor { 3, -4 }))
-----> tensor(5., shape=[], dtype=float32)
---```
---@param x wick.Tensor
---@param ord? number|wick.linalg.vector_norm.Options # By default `2`.
---@param dim? integer|integer[]|wick.linalg.vector_norm.Options
---@param keepdim? boolean|wick.linalg.vector_norm.Options
---@param options? wick.linalg.vector_norm.Options
---@return wick.Tensor
function M.vector_norm(x, ord, dim, keepdim, options) end

---@class wick.linalg.matrix_norm.Options
---@field ord? number|"fro"|"nuc"
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The norm of each matrix in `A`, whose two dimensions are `dim`, or the last. `ord` is `"fro"` by default, or `"nuc"`, 1, 2, `math.huge` or the negative of such a number.
---```lua
---print(wick.linalg.matrix_norm(wick.tensor { { 1, 2 }, { 3, 4 } }, 1))
-----> tensor(6., shape=[], dtype=float32)
---```
---@param A wick.Tensor
---@param ord? number|"fro"|"nuc"|wick.linalg.matrix_norm.Options
---@param dim? integer|integer[]|wick.linalg.matrix_norm.Options
---@param keepdim? boolean|wick.linalg.matrix_norm.Options
---@param options? wick.linalg.matrix_norm.Options
---@return wick.Tensor
function M.matrix_norm(A, ord, dim, keepdim, options) end

---@class wick.linalg.norm.Options
---@field ord? number|"fro"|"nuc"
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---`vector_norm` over one dimension, or `matrix_norm` over two. Without `ord`, the root of the sum of squares over `dim`, or of all of `A`.
---```lua
---print(wick.linalg.norm(wick.tensor { { 3, 4 }, { 5, 12 } }, { dim = 2 }))
-----> tensor([ 5., 13.], shape=[2], dtype=float32)
---```
---@param A wick.Tensor
---@param ord? number|"fro"|"nuc"|wick.linalg.norm.Options
---@param dim? integer|integer[]|wick.linalg.norm.Options
---@param keepdim? boolean|wick.linalg.norm.Options
---@param options? wick.linalg.norm.Options
---@return wick.Tensor
function M.norm(A, ord, dim, keepdim, options) end

---@class wick.linalg.cond.Options
---@field p? number|"fro"|"nuc"

---The condition number of `A` in the norm of order `p`, by default 2: by how much `solve` can magnify an error.
---```lua
---print(wick.linalg.cond(wick.tensor { { 1, 2 }, { 3, 4 } }):round())
-----> tensor(15., shape=[], dtype=float32)
---```
---@param A wick.Tensor
---@param p? number|"fro"|"nuc"|wick.linalg.cond.Options
---@return wick.Tensor
function M.cond(A, p) end

---@class wick.linalg.cross.Options
---@field other? wick.Tensor
---@field dim? integer # By default `-1`.

---The cross product of `input` and `other`, which have 3 elements along `dim`.
---```lua
---print(wick.linalg.cross(wick.tensor { 1, 2, 3 }, wick.tensor { 4, 5, 6 }))
-----> tensor([-3.,  6., -3.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.linalg.cross.Options
---@param options? wick.linalg.cross.Options
---@return wick.Tensor
function M.cross(input, other, options) end
