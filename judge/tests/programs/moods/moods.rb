# Does as the word in its input says; see tests/cli/languages.rs.
def deep(depth) = depth.zero? ? 0 : 1 + deep(depth - 1)

case gets.chomp
when "wrong" then exit
when "crash" then raise
when "spin" then loop {}
when "hog" then Array.new(1000) { "x" * 2**20 }
when "vast" then "x" * 2**50
when "garbage" then 20000.times { |i| [i] * 5000 }
when "array" then "x" * (179 << 20)
when "crowded" then ("x" * (179 << 20)).tap { 600.times { |i| [i] * 2**17 } }
when "tmp" then File.write("/tmp/notes", "é")
when "user" then exit unless require("etc") && Etc.getpwuid.name == "judge"
when "files"
  require "fileutils"
  File.write("a", "notes")
  FileUtils.cp("a", "b", preserve: true)
  FileUtils.mv("b", FileUtils.mkdir_p("in")[0])
  exit unless Dir.glob("**/*") == %w[a in in/b]
when "deep" then deep(1_000_000)
when "endless" then deep(-1)
when "mixed" then deep(500_000) && 600.times { |i| [i] * 2**17 }
when "bigint" then exit unless (10**5000).to_s.size == 5001
when "tempfile" then require("tempfile") && Tempfile.create { |file| file.write("notes") }
when "thread" then Thread.new { deep(100_000) }.join
when "idioms"
  %w[set prime bigdecimal].each { |library| require library }
  exit unless File.read("/dev/stdin") == "idioms\n" && ENV["ONLINE_JUDGE"]
end
puts 42
