n, _letters, *starts = File.read("joc14.in").split.map(&:to_i)
grid = Array.new(n + 2) { Array.new(n + 2, :".") }
starts.each_slice(2) { |r, c| grid[r][c] = :o }

File.open("joc14.out", "w") do |out|
  loop do
    (1..n).each { |r| out.puts grid[r][1..n].join }
    break if (1..n).any? { |i| [grid[1][i], grid[n][i], grid[i][1], grid[i][n]].include?(:o) }

    out.puts
    old = grid.map(&:dup)
    (1..n).each do |r|
      (1..n).each do |c|
        case old[r][c]
        when :o then grid[r][c] = :*
        when :* then grid[r][c] = :"."
        else grid[r][c] = :o if [old[r - 1][c], old[r + 1][c], old[r][c - 1], old[r][c + 1]].count(:".") == 3
        end
      end
    end
  end
end
