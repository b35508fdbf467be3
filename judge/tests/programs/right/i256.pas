program i256;
var
  grid: array[-3..504, -3..504] of shortint;
  m, k, t, step, r, c, y, x, lead: longint;

function symbol(vote: shortint): char;
begin
  if vote > 0 then symbol := '#' else symbol := '.';
end;

procedure show;
var
  row, column: longint;
begin
  for row := 1 to m do
  begin
    for column := 1 to m do write(symbol(grid[row, column]));
    writeln;
  end;
end;

begin
  randomize;
  read(m, k, t);
  for r := 1 to m do
    for c := 1 to m do grid[r, c] := 2 * random(2) - 1;
  show;
  for step := 1 to t do
  begin
    r := random(m) + 1;
    c := random(m) + 1;
    lead := -grid[r, c];
    for y := r - k to r + k do
      for x := c - k to c + k do lead := lead + grid[y, x];
    if lead > 0 then grid[r, c] := 1;
    if lead < 0 then grid[r, c] := -1;
    writeln(r, ' ', c, ' ', symbol(grid[r, c]));
  end;
  show;
end.
