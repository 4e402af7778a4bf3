-- dialect: tsql
-- about: sp_executesql binds a value in and another out
-- expect: dbo.score.points -> rpt.best.top_score
CREATE TABLE dbo.score (season INT, points INT);
CREATE TABLE dbo.setting (season INT);
CREATE TABLE rpt.best (top_score INT);
GO
DECLARE @best INT, @now INT
SELECT @now = season FROM dbo.setting
EXEC sys.sp_executesql N'SELECT @o = MAX(points) FROM dbo.score WHERE season = @s',
     N'@s INT, @o INT OUTPUT', @s = @now, @o = @best OUTPUT
INSERT rpt.best VALUES (@best)
GO
