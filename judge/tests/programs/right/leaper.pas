program leaper;
var
  line: string;
  a, b, x, y: longint;
begin
  readln(line);
  a := ord(line[1]) - ord('0');
  b := ord(line[3]) - ord('0');
  for y := -b to b do
  begin
    for x := -b to b do
      if (x = 0) and (y = 0) then write(line[5])
      else if (abs(x) = a) and (abs(y) = b) or (abs(x) = b) and (abs(y) = a) then write('o')
      else write('.');
    writeln;
  end;
end.
