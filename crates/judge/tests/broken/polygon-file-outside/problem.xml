<problem>
  <judging input-file="../in.txt"><testset/></judging>
</problem>
