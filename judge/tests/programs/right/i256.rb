m, k, t = gets.split.map(&:to_i)
grid = Array.new(m) { Array.new(m) { rand(2) } }
show = -> { grid.each { |row| puts row.join.tr("01", ".#") } }

show.call
t.times do
  r = rand(m)
  c = rand(m)
  rows = [r - k, 0].max..[r + k, m - 1].min
  columns = [c - k, 0].max..[c + k, m - 1].min
  dark = rows.sum { |y| grid[y][columns].sum } - grid[r][c]
  light = rows.size * columns.size - 1 - dark
  grid[r][c] = dark > light ? 1 : 0 if dark != light
  puts "#{r + 1} #{c + 1} #{grid[r][c] == 1 ? "#" : "."}"
end
show.call
