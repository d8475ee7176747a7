-- wrk's script for throughput.py. It posts each line of a file in turn.
local bodies, sent, players, wording = {}, 0, 0, 0

function init(arguments)
  for line in io.lines(arguments[1]) do table.insert(bodies, line) end
  if arguments[2] ~= "" then wrk.headers["Authorization"] = "Bearer " .. arguments[2] end
  players, wording = tonumber(arguments[3]), tonumber(arguments[4])
  wrk.headers["Content-Type"] = "application/json"
end

function request()
  sent = sent + 1
  local body = bodies[sent % #bodies + 1]
  if wording > 0 then
    body = string.rep(" ", wording) .. body .. string.rep(" ", math.floor(sent / #bodies))
  end
  if players > 0 then
    local player = sent % players
    wrk.headers["X-Forwarded-For"] = string.format("198.18.%d.%d", math.floor(player / 256), player % 256)
  end
  return wrk.format("POST", nil, nil, body)
end
