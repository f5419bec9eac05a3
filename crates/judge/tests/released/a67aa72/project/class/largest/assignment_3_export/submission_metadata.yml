submission_10:
  :submitters:
  - :name: student1
    :sid: '1'
  - :name: student2
    :sid: '2'
  :created_at: 2026-03-13 22:00:00.000000000 -04:00
submission_11:
  :submitters:
  - :name: student3
    :sid: '3'
  :created_at: 2026-03-12 16:00:00.000000000 -04:00
submission_12:
  :submitters:
  - :name: student4
    :sid: '4'
  :created_at: 2026-03-13 23:30:00.000000000 -04:00
submission_13:
  :submitters:
  - :name: student5
    :sid: '5'
  :created_at: 2026-03-13 23:50:00.000000000 -04:00
