<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
  <names><name language="english" value="Polygon sum"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>2000</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="small" points="30"/>
        <test method="generated" cmd="generate 30 4" group="large" points="70"/>
      </tests>
      <groups>
        <group name="small" points-policy="each-test"/>
        <group name="large" points="70" points-policy="complete-group">
          <dependencies><dependency group="small"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files><executables>
    <executable><source path="files/generate.c" type="c.gcc"/></executable>
  </executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
    <solutions>
      <solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>
