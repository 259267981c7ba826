-- Prints, in a locale, every kind of text and file in which wick writes a number.

local wick = require "wick"

local function contents(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

local function print_tensors(x)
  print(x, x * 1e9, x:round(), x:half(), x:sum())
  x:show()
  print(wick.plot.line(x[1], x[2]):set { columns = 40, rows = 8 })
  print((x:clone():requires_grad_() * 0.25):to_dot())
end

local function print_files(folder, x)
  for _, name in ipairs { "x.npy", "x.idx", "x.npz", "x.safetensors" } do
    local path, is_named = folder .. "/" .. name, name == "x.npz" or name == "x.safetensors"
    wick.save(path, is_named and { a = x, B = x, _c = x } or x)
    local loaded = wick.load(path)
    assert(x:equal(is_named and loaded.B or loaded))
    print(name == "x.npz" and #contents(path) or contents(path)) -- a zip has dates
  end
  for _, dtype in ipairs { "float64", "float32", "float16" } do
    wick.write_csv(folder .. "/x.csv", (x / 7):to(dtype), { "a", "b" })
    assert(wick.read_csv(folder .. "/x.csv", { dtype = dtype }):equal((x / 7):to(dtype)))
    print(contents(folder .. "/x.csv"))
  end
  assert(io.open(folder .. "/y.csv", "w")):write("a;b\n1,5;0,12345678901234567e-30\n"):close()
  print(wick.read_csv(folder .. "/y.csv"):tobytes():byte(1, -1))
end

local function print_training(folder, x)
  wick.manual_seed(1)
  local model, path = wick.nn.Linear(2, 2), folder .. "/run.safetensors"
  os.remove(path)
  for epochs = 1, 2 do
    local history = wick.fit(model, {
      data = { x, x },
      loss = wick.nn.functional.mse_loss,
      optimizer = wick.optim.SGD(model:parameters(), { lr = 0.125 }),
      epochs = epochs,
      checkpoint = path,
      progress = false,
    })
    print(#history, wick.tensor(history[1].loss), model.weight)
  end
end

local function print_trace(folder, x)
  wick.profile(wick.exp, x):save(folder .. "/trace.json")
  local trace, _, problem = require("dkjson").decode(contents(folder .. "/trace.json"))
  assert(trace, problem)
  assert(not contents(folder .. "/trace.json"):find "%d,%d")
end

return function(folder, locale)
  assert(os.setlocale(locale))
  assert(tostring(0.5) == (locale == "C" and "0.5" or "0,5"))
  local x = wick.tensor { { 1.5, -0.25 }, { 1234.125, 0 } }
  print_tensors(x)
  print_files(folder, x)
  print_training(folder, x / 1000)
  print_trace(folder, x)
end
