submission_6:
  :submitters:
  - :name: student1
    :sid: '1'
  :created_at: 2026-02-20 10:00:00.000000000 -05:00
submission_7:
  :submitters:
  - :name: student2
    :sid: '2'
  :created_at: 2026-02-25 18:00:00.000000000 -05:00
submission_8:
  :submitters:
  - :name: student3
    :sid: '3'
  :created_at: 2026-02-22 21:00:00.000000000 -05:00
submission_9:
  :submitters:
  - :name: student5
    :sid: '5'
  :created_at: 2026-02-28 12:00:00.000000000 -05:00
