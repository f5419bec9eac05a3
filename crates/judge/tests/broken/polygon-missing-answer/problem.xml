<problem>
  <judging><testset><tests><test/></tests></testset></judging>
</problem>
