submission_1:
  :submitters:
  - :name: student1
    :sid: '1'
  :created_at: 2026-02-05 14:00:00.000000000 -05:00
submission_2:
  :submitters:
  - :name: student2
    :sid: '2'
  :created_at: 2026-02-07 00:10:00.000000000 -05:00
submission_3:
  :submitters:
  - :name: student3
    :sid: '3'
  :created_at: 2026-02-08 02:00:00.000000000 -05:00
submission_4:
  :submitters:
  - :name: student4
    :sid: '4'
  :created_at: 2026-02-06 20:00:00.000000000 -05:00
submission_5:
  :submitters:
  - :name: student4
    :sid: '4'
  :created_at: 2026-02-07 09:00:00.000000000 -05:00
