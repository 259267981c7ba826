--- The line that wick.progress draws on a terminal.

local clock = require("wick.core").wick.clock

local SECONDS_BETWEEN_DRAWS = 0.1
local WIDEST_GAUGE = 30

---@class wick.internal.Bar
---@field file file*
---@field width integer
---@field label? string
---@field total? integer
---@field leave boolean
---@field done integer
---@field started number
---@field drawn number
local Bar = {}
Bar.__index = Bar

---@param seconds number
---@return string
local function duration_text(seconds)
  local whole = math.floor(math.min(seconds, 1e9) + 0.5)
  if whole < 3600 then
    return ("%d:%02d"):format(whole // 60, whole % 60)
  end
  return ("%d:%02d:%02d"):format(whole // 3600, whole // 60 % 60, whole % 60)
end

---@param rate number
---@return string
local function rate_text(rate)
  if rate < 1 then
    return ("%.1f s/it"):format(1 / rate)
  end
  return (rate < 100 and "%.1f it/s" or "%.0f it/s"):format(rate)
end

--- The first characters of a text, or its first bytes if it is not UTF-8.
---@param text string
---@param count integer
---@return string
local function cut(text, count)
  if not utf8.len(text) then
    return text:sub(1, count)
  end
  return text:sub(1, (utf8.offset(text, count + 1) or #text + 1) - 1)
end

---@param elapsed number
---@return string
function Bar:text(elapsed)
  local head = self.label and self.label:gsub("%c", " ") .. "  " or ""
  local tail = self.total and ("%d/%d"):format(self.done, self.total) or tostring(self.done)
  if self.done > 0 and elapsed > 0 then
    local rate = self.done / elapsed
    local is_running = self.total and self.done < self.total
    local time = is_running and duration_text((self.total - self.done) / rate) .. " left"
      or duration_text(elapsed)
    tail = ("%s  %s  %s"):format(tail, rate_text(rate), time)
  end
  local room = math.min(WIDEST_GAUGE, self.width - #head - #tail - 10)
  if self.total and room > 0 then
    local share = self.total > 0 and math.min(self.done / self.total, 1) or 1
    local filled = math.floor(share * room)
    local gauge = ("#"):rep(filled) .. ("-"):rep(room - filled)
    head = ("%s%3d%% [%s] "):format(head, math.floor(share * 100), gauge)
  end
  -- A line that wrapped could not be drawn over.
  return cut(head .. tail, self.width - 1)
end

---@param text string
function Bar:show(text)
  self.file:write("\r", text, "\27[K")
  self.file:flush()
end

--- Notes how many items are done, and draws that unless it has just drawn.
---@param done integer
function Bar:update(done)
  self.done = done
  local now = clock()
  if now - self.drawn >= SECONDS_BETWEEN_DRAWS then
    self.drawn = now
    self:show(self:text(now - self.started))
  end
end

function Bar:finish()
  self:show(self.leave and self:text(clock() - self.started) or "")
  self.file:write(self.leave and "\n" or "")
  self.file:flush()
end

---@param settings table `file`, `width`, `label`, `total` and `leave`.
---@return wick.internal.Bar
return function(settings)
  settings.done, settings.started, settings.drawn = 0, clock(), -math.huge
  return setmetatable(settings, Bar)
end
