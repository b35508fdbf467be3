a, b, piece = gets.strip.split(",")
a = a.to_i
b = b.to_i
(-b..b).each do |y|
  cells = (-b..b).map do |x|
    next piece if x == 0 && y == 0

    [x.abs, y.abs].sort == [a, b] ? "o" : "."
  end
  puts cells.join
end
