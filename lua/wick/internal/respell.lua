--- Errors for the names that other libraries have in a submodule, and that wick spells differently.
--- `src/binding/respellings.c` has those for `wick` and for tensors.

local private = require("wick.core").private

---@type table<string, table<string, string>>
local advice_by_module = {
  autograd = {
    Function = "wick.custom_op()",
    functional = "wick.jacobian(), wick.hessian(), wick.vjp() and so on",
    gradcheck = "wick.gradcheck()",
    gradgradcheck = "wick.gradcheck(f, inputs, { order = 2 })",
    detect_anomaly = "wick.detect_anomaly()",
  },
  data = {
    DataLoader = "batches()",
    TensorDataset = "a list of tensors, as in batches({ x, y })",
  },
  distributed = {
    init_process_group = "init()",
    get_rank = "rank(), which counts from 1",
    get_world_size = "size()",
    ReduceOp = 'a string, as in all_reduce(tensor, "max")',
    DistributedDataParallel = "DataParallel",
    DistributedSampler = "wick.data.batches(), which gives each rank its rows",
  },
  nn = {
    DataParallel = "wick.distributed.DataParallel",
    ParameterList = "a plain list of nn.Parameter",
    ParameterDict = "a plain table of nn.Parameter",
    SpatialConvolution = "Conv2d",
    SpatialMaxPooling = "MaxPool2d",
    SpatialAveragePooling = "AvgPool2d",
    SpatialBatchNormalization = "BatchNorm2d",
    BatchNormalization = "BatchNorm1d",
    LookupTable = "Embedding",
    ClassNLLCriterion = "NLLLoss",
    CrossEntropyCriterion = "CrossEntropyLoss",
    MSECriterion = "MSELoss",
  },
  optim = {},
}

--- Makes reading such a name an error, and so too one of the module's own in another letter case.
--- Any other name stays nil.
---@generic T: table
---@param module T
---@param module_name string
---@return T module
return function(module, module_name)
  local function advice_for(name)
    for known in pairs(module) do
      if type(known) == "string" and known:lower() == name:lower() then
        return known
      end
    end
    return advice_by_module[module_name][name]
  end
  return setmetatable(module, {
    __index = function(_, name)
      local advice = type(name) == "string" and advice_for(name)
      if advice then
        private.raise(("wick.%s has no '%s': use %s"):format(module_name, name, advice))
      end
    end,
  })
end
