//! `judge backup` and `judge restore`.

use super::{Site, course};
use crate::class::RIGHT;

#[test]
fn a_running_course_is_backed_up_as_often_as_one_likes_and_a_restore_names_the_links_that_it_lacks() {
    let dir = course("");
    dir.write("served/overrides.csv", "student,points\nBo,7\n");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.hand_in("Ann", RIGHT);
    let [first, second] = [(); 2].map(|()| dir.json("backup shelf")["backup"].as_str().unwrap().to_owned());
    assert!(first != second && dir.path(&first).is_dir());
    let tokens = |site: &Site<'_>| ["Ann", "teacher"].map(|name| site.token(name));
    let revoked = tokens(&site);
    let bo = site.token("Bo");
    site.post("teacher", "/class/students/1/link", "").expect(200, "");
    site.hand_in("Bo", RIGHT);
    dir.write("served/overrides.csv", "");
    site.post("teacher", "/class/link", "").expect(200, "");
    dir.run(&format!("restore {second}")).expect(2, &["a server is using served"]);
    drop(site);

    dir.run("restore shelf").expect(2, &["is no backup"]);
    dir.run(&format!("restore {second}")).expect(0, &["does not know 1 link in access.csv: Ann", "before-restore-"]);
    let site = Site::start(&dir, "--no-search");
    assert_eq!(site.process.times_said("does not know 1 link in access.csv, as after a restore: Ann"), 1);
    for token in revoked {
        site.request(&format!("GET /in/{token}"), &[], b"").expect(401, "");
    }
    assert_eq!(site.token("Bo"), bo);
    site.get("Ann", "/attempts/1").expect(200, "");
    assert_eq!(site.points(), ["Ann 100", "Bo 7"]);
}

#[test]
fn a_backup_is_restored_where_nothing_is_left() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    let id = site.hand_in("Ann", RIGHT);
    let token = site.token("Ann");
    let backup = dir.json("backup shelf")["backup"].as_str().unwrap().to_owned();
    drop(site);
    std::fs::remove_dir_all(dir.path("served")).unwrap();
    dir.run(&format!("restore {backup}")).expect(2, &["--out"]);
    dir.run(&format!("restore {backup} --out served")).expect(0, &[]);
    let site = Site::start(&dir, "--no-search");
    assert_eq!(site.token("Ann"), token);
    assert_eq!(site.finished("Ann", id)["verdict"], "AC");
}
