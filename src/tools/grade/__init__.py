"""oshgrade: builds, checks and grades a folder of students' programs."""
